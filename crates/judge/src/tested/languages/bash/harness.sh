#!/bin/bash
# Runs a Bash submission, with a subshell per context. $1 is its file, and $2 is "forks" if each context
# only runs it.
# The submission shares this shell's names, so ours have a prefix, and we call builtins as such.

_selloi_file=$1
_selloi_start=$2
set --
# Scripts use the low descriptors for their own files.
exec 253<&3 254>&4 3<&- 4>&-

_selloi_receive() {
    builtin local command
    IFS='' builtin read -r -u 253 -d $'\x1e' command || builtin exit 1
    IFS=$'\x1f' builtin read -r -d $'\x1e' -a _selloi_fields <<<"$command"$'\x1f\x1e'
}

_selloi_report() {
    builtin printf '{%s}\n' "${1-}" >&254
}

_selloi_report_text() {
    builtin local text="$1" LC_ALL=C escape
    text=${text//\\/"\\\\"}
    text=${text//\"/"\\\""}
    while [[ $text == *[$'\x01'-$'\x1f']* && $text =~ [[:cntrl:]] ]]; do
        builtin printf -v escape '\\u%04x' "'${BASH_REMATCH[0]}"
        text=${text//"${BASH_REMATCH[0]}"/"$escape"}
    done
    _selloi_report "\"value\":[\"text\",\"$text\"]"
}

# Bash's own message would name a line of this file.
command_not_found_handle() {
    builtin local place=
    [[ ${BASH_SOURCE[1]-} == "${BASH_SOURCE[0]-}" ]] || place="${BASH_SOURCE[1]#./}: line ${BASH_LINENO[0]}: "
    builtin printf '%s%s: command not found\n' "$place" "$1" >&2
    builtin return 127
}

# As under TESTed, all runs in a function whose failure is tested, so `local` works and `set -e` ends nothing.
_selloi_context() {
    builtin eval "${_selloi_fields[3]}"
    # shellcheck source=/dev/null
    [[ $_selloi_flags == main* ]] || builtin source "./$_selloi_file"
    _selloi_report
    while _selloi_receive && [[ ${_selloi_fields[0]} == step ]]; do
        _selloi_status=0
        case ${_selloi_fields[2]} in
        main) "$BASH" "$_selloi_file" "${_selloi_fields[@]:9}" 253<&- 254>&- || _selloi_status=$? ;;
        run) builtin eval "${_selloi_fields[9]}" || _selloi_status=$? ;;
        value)
            case ${_selloi_fields[9]} in
            [\"\'\$]*) builtin eval "_selloi_value=${_selloi_fields[9]}" ;;
            *) _selloi_value=$(builtin eval "${_selloi_fields[9]}") ;;
            esac
            _selloi_report_text "$_selloi_value"
            continue
            ;;
        esac
        _selloi_report
    done
    [[ -z ${_selloi_fields[1]} ]] || builtin eval "${_selloi_fields[1]}" || _selloi_status=$?
    builtin return "$_selloi_status"
}

while _selloi_receive; do
    # Anything else was meant for a context that ended early.
    [[ ${_selloi_fields[0]} == begin ]] || continue
    _selloi_flags=${_selloi_fields[2]}
    _selloi_status=0
    [[ /home/runner/workdir -ef . ]] || cd /home/runner/workdir || exit
    if [[ $_selloi_start == forks ]]; then
        # Bash runs a script without `#!` in a fork that it resets, in half the time of a new bash.
        _selloi_report
        _selloi_receive
        "./$_selloi_file" "${_selloi_fields[@]:9}" 253<&- 254>&-
        _selloi_status=$?
        _selloi_report
    else
        (_selloi_context) || _selloi_status=$?
    fi
    # Whatever the context left running. This reaches no further than the sandbox.
    kill -KILL -1 2>/dev/null
    _selloi_report "\"exit\":$_selloi_status"
done
