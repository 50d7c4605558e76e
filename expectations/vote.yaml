# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 435
classes: {democrat: 267, republican: 168}
attributes:
  handicapped-infants: {type: nominal, values: [n, y], missing: 12}
  water-project-cost-sharing: {type: nominal, values: [n, y], missing: 48}
  adoption-of-the-budget-resolution: {type: nominal, values: [n, y], missing: 11}
  physician-fee-freeze: {type: nominal, values: [n, y], missing: 11}
  el-salvador-aid: {type: nominal, values: [n, y], missing: 15}
  religious-groups-in-schools: {type: nominal, values: [n, y], missing: 11}
  anti-satellite-test-ban: {type: nominal, values: [n, y], missing: 14}
  aid-to-nicaraguan-contras: {type: nominal, values: [n, y], missing: 15}
  mx-missile: {type: nominal, values: [n, y], missing: 22}
  immigration: {type: nominal, values: [n, y], missing: 7}
  synfuels-corporation-cutback: {type: nominal, values: [n, y], missing: 21}
  education-spending: {type: nominal, values: [n, y], missing: 31}
  superfund-right-to-sue: {type: nominal, values: [n, y], missing: 25}
  crime: {type: nominal, values: [n, y], missing: 17}
  duty-free-exports: {type: nominal, values: [n, y], missing: 28}
  export-administration-act-south-africa: {type: nominal, values: [n, y], missing: 104}
