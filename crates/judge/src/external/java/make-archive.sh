#!/bin/sh
# Records the classes that javac and jar load, and stores them in tools.jsa, parsed and linked.
set -e
mkdir first second
javac -d first Sample.java
jar -J-XX:DumpLoadedClassList=jar.classes -cf sample.jar -C first .
javac -J-XX:DumpLoadedClassList=javac.classes -Xlint:all -cp sample.jar -d second Sample.java
# Both lists number their classes from 0, and the numbers are optional.
sed 's/ id: [0-9]*$//' javac.classes jar.classes | awk '!seen[$0]++' > tools.classes
java -Xshare:dump -XX:SharedClassListFile=tools.classes -XX:SharedArchiveFile=tools.jsa
