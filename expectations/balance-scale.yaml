# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 625
classes: {B: 49, L: 288, R: 288}
attributes:
  L_Weight: {type: numeric, range: [1, 5]}
  L_Distance: {type: numeric, range: [1, 5]}
  R_Weight: {type: numeric, range: [1, 5]}
  R_Distance: {type: numeric, range: [1, 5]}
