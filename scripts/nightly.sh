#!/bin/sh
# Keys every data file in INBOX into KEYS, for cron or a systemd timer.
#
#   nightly.sh INBOX KEYS [more flags for puzzlekey solve]
#
# It prints nothing when all went well. Otherwise it prints the end of the log, which cron mails,
# and exits with puzzlekey's code. The logs and the last summary are kept in KEYS/logs.
#
#   PUZZLEKEY  the program (default: puzzlekey, from PATH)
#   KEEP_DAYS  how long logs are kept (default: 30)
set -eu

if [ $# -lt 2 ]; then
    echo "usage: $0 INBOX KEYS [flags for puzzlekey solve]" >&2
    exit 2
fi
inbox=$1
keys=$2
shift 2

logs=$keys/logs
mkdir -p "$logs" || exit 2
log=$logs/$(date +%Y-%m-%dT%H%M%S)-$$.log

"${PUZZLEKEY:-puzzlekey}" solve "$inbox" --out-dir "$keys" --summary "$logs/summary.json" "$@" 2>"$log" &
run=$!
# A scheduler's signal is passed on, so that the run saves its checkpoint.
trap 'kill -TERM "$run" 2>/dev/null; wait "$run" || true; exit 143' TERM INT
code=0
wait "$run" || code=$?

find "$logs" -name '*.log' -mtime "+${KEEP_DAYS:-30}" -exec rm -f {} + || true
if [ "$code" -ne 0 ]; then
    echo "puzzlekey exited with code $code; the whole log is $log" >&2
    tail -n 20 "$log" >&2
fi
exit "$code"
