read -r line
depth=0
deepest=0
for ((at = 0; at < ${#line}; at++)); do
  if [[ ${line:at:1} == "(" ]]; then ((depth += 1)); else ((depth -= 1)); fi
  if ((depth > deepest)); then deepest=$depth; fi
done
echo "$deepest"
