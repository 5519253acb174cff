#!/bin/sh
# Supervises one command, in its attempt's directory, without the agent.
#
#   supervise.sh run MARKER LIMIT CAP   runs ./launch for at most LIMIT seconds (0: no limit), keeping CAP bytes of log
#   supervise.sh stop MARKER WHY GRACE  ends it early, with GRACE seconds from TERM to KILL
#   supervise.sh limit MARKER LIMIT     gives it another limit, from its start
#
# Files: `supervisor`, `session` and `timer` hold process ids, `limit` a changed limit, `why` and `grace` what the first
# stop was given, and `exit`, which is written last, "STATUS START END WHY" with the times in seconds since 1970.
set -u
marker=$2

# The job's processes: those in its cgroup. Without one, those in its session, and those that left it but still carry its
# variable or its mark, which is a limit that every process inherits.
members() {
  if [ -s cgroup ] && read -r group <cgroup; then
    while read -r pid; do echo "$pid"; done 2>/dev/null <"$group/cgroup.procs"
    return 0
  fi
  {
    if [ -s session ] && read -r leader <session; then
      grep -lsE "\) [^ZX] [0-9]+ [0-9]+ $leader " /proc/[0-9]*/stat
    fi
    grep -lszxF "RIDGE_ATTEMPT=$marker" /proc/[0-9]*/environ
    if [ -s mark ] && read -r locks <mark; then
      grep -lsE "^Max file locks +[0-9]+ +$locks " /proc/[0-9]*/limits | while read -r file; do
        grep -lsE '\) [^ZX] ' "${file%limits}stat"
      done
    fi
  } | cut -d/ -f3 | sort -u
}

# Notes whether the kernel ended a process of the job for want of memory, and removes its cgroup.
leave_cgroup() {
  [ -s cgroup ] && read -r group <cgroup || return 0
  [ ! -e "$group/memory.events" ] || ! grep -q '^oom_kill [1-9]' "$group/memory.events" || : >oom
  rmdir "$group" 2>/dev/null
}

# shellcheck disable=SC2086 # $left is a list of numbers.
sweep() {
  tenths=0 grace=5
  [ ! -s grace ] || grace=$(cat grace)
  grace_tenths=$((10 * grace))
  while left=$(members) && [ -n "$left" ] && [ $tenths -lt $((grace_tenths + 50)) ]; do
    if [ $tenths -eq 0 ]; then
      kill -TERM $left 2>/dev/null
    elif [ $tenths -ge $grace_tenths ]; then
      kill -KILL $left 2>/dev/null
      [ ! -s cgroup ] || echo 1 2>/dev/null >"$(cat cgroup)/cgroup.kill"
    fi
    sleep 0.1
    tenths=$((tenths + 1))
  done
}

stop() {
  if [ ! -e why ]; then
    echo "${2:-5}" >grace
    echo "$1" >why
  fi
  sweep
}

# Sleeps until the limit. A new limit ends the sleep early, and it sleeps again for what is left then.
keep_time() {
  limit=$1 spent=0
  while [ "$limit" -eq 0 ] || [ "$spent" -lt "$limit" ]; do
    sleep $((limit > 0 ? limit - spent : 1000000000)) &
    echo $! >timer
    [ ! -s limit ] || [ "$(cat limit)" = "$limit" ] || kill $!
    wait $! && break
    limit=$(cat limit) || return
    spent=$(($(date +%s) - ${start%.*} - 1))
  done
  stop time-limit
}

change_limit() {
  echo "$1" >limit.new && mv limit.new limit
  [ ! -s timer ] || [ -e why ] || [ -e exit ] || kill "$(cat timer)"
}

# The job writes to a pipe, so that it can neither truncate its log nor fill the disk with it.
copy_log() {
  trap '' XFSZ
  if ! (ulimit -f $(($1 / 512)) && exec cat) >>log 2>/dev/null; then
    printf '\n[ridge: the log is cut here, at %s bytes]\n' "$1" >>log
    exec cat >/dev/null
  fi
}

run() {
  echo $$ >supervisor
  mkfifo -m 666 output || exit
  copy_log "$2" <output &
  copier=$!
  start=$(date +%s.%N)
  keep_time "$1" &
  # In the foreground: a background job would inherit an ignored SIGINT.
  (exec setsid sh launch >output 2>&1)
  ending="$? $start $(date +%s.%N) $(cat why 2>/dev/null)"
  sweep
  leave_cgroup
  # A process that escaped the sweep may hold the pipe for ever.
  (sleep 2 && kill $copier) &
  wait $copier
  echo "$ending" >exit.new && mv exit.new exit
  kill 0
}

case $1 in
run) run "$3" "$4" ;;
stop)
  stop "$3" "${4:-}"
  [ "$3" != lost ] || leave_cgroup
  ;;
limit) change_limit "$3" ;;
esac
