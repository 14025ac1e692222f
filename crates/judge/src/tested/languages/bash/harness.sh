#!/bin/bash
# Runs a Bash submission, with a subshell per context.
# The submission shares this shell's names, so ours have a prefix, and we call builtins as such.

# Scripts use the low descriptors for their own files.
exec 252>&1 253<&3 254>&4 3<&- 4>&-

_selloi_receive() {
    builtin local - command IFS=$'\x1f'
    builtin set -f
    IFS='' builtin read -r -u 253 -d $'\x1e' command || builtin exit 1
    command+=$IFS
    # shellcheck disable=SC2206
    _selloi_fields=($command)
}

_selloi_report() {
    builtin printf '{%s}\n' "${1-}" >&254
}

_selloi_report_text() {
    if [[ $1 != *[\\\"[:cntrl:]]* ]]; then
        _selloi_report "\"value\":[\"text\",\"$1\"]"
        builtin return
    fi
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
        main) "$BASH" "$_selloi_file" "${_selloi_fields[@]:9}" 252>&- 253<&- 254>&- || _selloi_status=$? ;;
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

# A context that only runs the script. Bash runs one without `#!` in a fork that it resets, in half
# the time of a new bash.
_selloi_script() {
    _selloi_report
    _selloi_receive
    "./$_selloi_file" "${_selloi_fields[@]:9}" 252>&- 253<&- 254>&-
    _selloi_status=$?
    _selloi_report
}

# A context that only asks for one call's result, which needs one subshell instead of two.
# The colon shows that the submission did not exit as it was read.
_selloi_call() {
    _selloi_report
    _selloi_receive
    # shellcheck source=/dev/null
    _selloi_value=$(
        builtin source "./$_selloi_file" >&252
        builtin printf :
        builtin eval "${_selloi_fields[9]}"
    ) || _selloi_status=$?
    if [[ $_selloi_value == :* ]]; then
        _selloi_status=0
        _selloi_report_text "${_selloi_value:1}"
    fi
}

_selloi_report '"ready":true'
_selloi_receive
_selloi_file=${_selloi_fields[1]}
_selloi_way=${_selloi_fields[2]}
_selloi_report '"ready":true'

while _selloi_receive; do
    # Anything else was meant for a context that ended early.
    [[ ${_selloi_fields[0]} == begin ]] || continue
    _selloi_flags=${_selloi_fields[2]}
    _selloi_status=0
    [[ /home/runner/workdir -ef . ]] || cd /home/runner/workdir || exit
    case $_selloi_way in
    script) _selloi_script ;;
    call) _selloi_call ;;
    *) (_selloi_context) || _selloi_status=$? ;;
    esac
    # Whatever the context left running. This reaches no further than the sandbox.
    kill -KILL -1 2>&-
    _selloi_report "\"exit\":$_selloi_status"
done
