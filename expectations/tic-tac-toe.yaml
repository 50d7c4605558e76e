# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 958
classes: {n: 332, p: 626}
attributes:
  tl: {type: nominal, values: [b, o, x]}
  tm: {type: nominal, values: [b, o, x]}
  tr: {type: nominal, values: [b, o, x]}
  ml: {type: nominal, values: [b, o, x]}
  mm: {type: nominal, values: [b, o, x]}
  mr: {type: nominal, values: [b, o, x]}
  bl: {type: nominal, values: [b, o, x]}
  bm: {type: nominal, values: [b, o, x]}
  br: {type: nominal, values: [b, o, x]}
