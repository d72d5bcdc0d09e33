#!/bin/sh
# Keys every data file in INBOX into KEYS, for cron or a systemd timer.
#
#   nightly.sh INBOX KEYS [more flags for puzzlekey solve]
#
# It prints the run's warnings, and the end of the log if the run failed, for cron to mail. It
# exits with puzzlekey's code, of which 75 (the time limit) is no failure.
# The logs and the last summary are kept in KEYS/logs.
#
#   PUZZLEKEY   the program (default: puzzlekey, from PATH)
#   TIME_LIMIT  the seconds after which the run stops, unless a flag says (default: 14400, four hours)
#   KEEP_DAYS   how long logs are kept (default: 30)
set -eu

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
mkdir -p "$logs" || exit 2
log=$logs/$(date +%Y-%m-%dT%H%M%S)-$$.log

"${PUZZLEKEY:-puzzlekey}" solve "$inbox" --out-dir "$keys" --summary "$logs/summary.json" "$@" 2>"$log" &
run=$!
# A scheduler's signal is passed on, so that the run saves its checkpoint.
trap 'kill -TERM "$run" 2>/dev/null; wait "$run" || true; exit 143' TERM INT HUP
code=0
wait "$run" || code=$?

find "$logs" -name '*.log' -mtime "+${KEEP_DAYS:-30}" -exec rm -f {} + || true
case $code in
0) shown=0 ;;
# The last lines say what is pending, and which board was slow.
75) shown=2 ;;
*)
    shown=20
    echo "puzzlekey exited with code $code; the whole log is $log" >&2
    ;;
esac
tail -n "$shown" "$log" >&2
# The summary has a line for each warning, as a JSON string.
if [ -f "$logs/summary.json" ]; then
    sed -n '/^  "warnings": \[$/,/^  \]/s/^    "\(.*\)",\{0,1\}$/puzzlekey: \1/p' "$logs/summary.json" |
        sed 's/\\\(.\)/\1/g' >"$log.warnings"
    # Those that the end of the log has just shown are left out.
    tail -n "$shown" "$log" | grep -vxF -f - "$log.warnings" >&2 || true
    rm -f "$log.warnings"
fi
exit "$code"
