# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 690
classes: {+: 307, '-': 383}
attributes:
  A1: {type: nominal, values: [a, b], missing: 12}
  A2: {type: numeric, range: [13.75, 80.25], missing: 12}
  A3: {type: numeric, range: [0, 28]}
  A4: {type: nominal, values: [l, u, y], missing: 6}
  A5: {type: nominal, values: [g, gg, p], missing: 6}
  A6: {type: nominal, values: [aa, c, cc, d, e, ff, i, j, k, m, q, r, w, x], missing: 9}
  A7: {type: nominal, values: [bb, dd, ff, h, j, n, o, v, z], missing: 9}
  A8: {type: numeric, range: [0, 28.5]}
  A9: {type: nominal, values: [f, t]}
  A10: {type: nominal, values: [f, t]}
  A11: {type: numeric, range: [0, 67]}
  A12: {type: nominal, values: [f, t]}
  A13: {type: nominal, values: [g, p, s]}
  A14: {type: numeric, range: [0, 2000], missing: 13}
  A15: {type: numeric, range: [0, 100000]}
