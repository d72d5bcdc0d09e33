#!/bin/sh
# Keys every data file in INBOX into KEYS, for cron or a systemd timer.
#
#   nightly.sh INBOX KEYS [more flags for puzzlekey solve]
#
# It prints the run's warnings, and the end of the log if the run failed, for cron to mail. It exits
# with puzzlekey's code, of which 1 and 75 are no failure, or with 2 if it fails itself.
# The logs and the last summary are kept in KEYS/logs.
#
#   PUZZLEKEY   the program (default: puzzlekey, from PATH)
#   TIME_LIMIT  the seconds after which the run stops, unless a flag says (default: 14400, four hours)
#   KEEP_DAYS   how long logs are kept (default: 30)

# There is no `set -e`, with which a failed step would exit with 1, the code of a whole key.
set -u

if [ $# -lt 2 ]; then
    echo "usage: $0 INBOX KEYS [flags for puzzlekey solve]" >&2
    exit 2
fi
inbox=$1
keys=$2
shift 2
case " $* " in
*" --time-limit"[\ =]*) ;;
*) set -- --time-limit "${TIME_LIMIT:-14400}" "$@" ;;
esac

logs=$keys/logs
summary=$logs/summary.json

# A run that cannot even start must not leave the last one's success standing.
rm -f "$summary" || true >"$summary" || exit 2
mkdir -p "$logs" || exit 2
log=$logs/$(date +%Y-%m-%dT%H%M%S)-$$.log
touch "$log" || exit 2
find "$logs" -name '*.log' -mtime "+${KEEP_DAYS:-30}" -exec rm -f {} + || exit 2

"${PUZZLEKEY:-puzzlekey}" solve "$inbox" --out-dir "$keys" --summary "$summary" "$@" 2>"$log" &
run=$!
# A scheduler's signal is passed on, so that the run ends tidily.
trap 'kill -TERM "$run" 2>/dev/null; wait "$run"; exit 143' TERM INT HUP
wait "$run"
code=$?

# The summary has a line for each warning, as a JSON string.
warnings() {
    sed -n '/^  "warnings": \[$/,/^  \]/s/^    "\(.*\)",\{0,1\}$/puzzlekey: \1/p' "$summary" 2>/dev/null |
        sed 's/\\\(.\)/\1/g'
}

case $code in
0 | 1 | 75)
    warnings >&2
    exit "$code"
    ;;
esac
echo "puzzlekey exited with code $code; the whole log is $log" >&2
# Each line is shown once, though the end of the log may have warnings too.
{
    warnings
    tail -n 20 "$log"
} | awk '!seen[$0]++' >&2
case $code in
129 | 130 | 143) exit "$code" ;;
*) exit 2 ;;
esac
