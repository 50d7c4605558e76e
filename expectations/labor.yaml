# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 57
classes: {bad: 20, good: 37}
attributes:
  duration: {type: numeric, range: [1, 3], missing: 1}
  wage-increase-first-year: {type: numeric, range: [2, 7], missing: 1}
  wage-increase-second-year: {type: numeric, range: [2, 7], missing: 11}
  wage-increase-third-year: {type: numeric, range: [2, 5.1], missing: 42}
  cost-of-living-adjustment: {type: nominal, values: [none, tcf, tc], missing: 20}
  working-hours: {type: numeric, range: [27, 40], missing: 6}
  pension: {type: nominal, values: [none, ret_allw, empl_contr], missing: 30}
  standby-pay: {type: numeric, range: [2, 14], missing: 48}
  shift-differential: {type: numeric, range: [0, 25], missing: 26}
  education-allowance: {type: nominal, values: ['yes', 'no'], missing: 35}
  statutory-holidays: {type: numeric, range: [9, 15], missing: 4}
  vacation: {type: nominal, values: [below_average, average, generous], missing: 6}
  longterm-disability-assistance: {type: nominal, values: ['yes', 'no'], missing: 29}
  contribution-to-dental-plan: {type: nominal, values: [none, half, full], missing: 20}
  bereavement-assistance: {type: nominal, values: ['yes', 'no'], missing: 27}
  contribution-to-health-plan: {type: nominal, values: [none, half, full], missing: 20}
