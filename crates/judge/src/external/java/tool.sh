#!/bin/sh
# Starts the JDK's tool of the same name, set up for a run of well under a second. The options cannot
# go in JAVA_TOOL_OPTIONS: the JVM would announce them, and the judge shows that to the student.
exec "${CONDA_PREFIX:?}/bin/${0##*/}" -J-XX:SharedArchiveFile="${0%/*}/tools.jsa" -J-Xshare:auto \
    -J-Xlog:disable -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-Xmn32m "$@"
