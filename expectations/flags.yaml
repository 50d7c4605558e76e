# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 194
classes: {'0': 40, '1': 60, '2': 36, '3': 8, '4': 4, '5': 27, '6': 15, '7': 4}
attributes:
  Landmass: {type: nominal, values: ['1', '2', '3', '4', '5', '6']}
  Zone: {type: nominal, values: ['1', '2', '3', '4']}
  Area: {type: numeric, range: [0, 22402]}
  Population: {type: numeric, range: [0, 1008]}
  Language: {type: nominal, values: ['1', '2', '3', '4', '5', '6', '7', '8', '9', '10']}
  Bars: {type: nominal, values: ['0', '1', '2', '3', '5']}
  Stripes: {type: nominal, values: ['0', '1', '2', '3', '4', '5', '6', '7', '9', '11', '13', '14']}
  Colors: {type: nominal, values: ['1', '2', '3', '4', '5', '6', '7', '8']}
  Red: {type: nominal, values: ['0', '1']}
  Green: {type: nominal, values: ['0', '1']}
  Blue: {type: nominal, values: ['0', '1']}
  Gold: {type: nominal, values: ['0', '1']}
  White: {type: nominal, values: ['0', '1']}
  Black: {type: nominal, values: ['0', '1']}
  Orange: {type: nominal, values: ['0', '1']}
  MainHue: {type: nominal, values: [black, blue, brown, gold, green, orange, red, white]}
  Circles: {type: nominal, values: ['0', '1', '2', '4']}
  Crosses: {type: nominal, values: ['0', '1', '2']}
  Saltires: {type: nominal, values: ['0', '1']}
  Quarters: {type: nominal, values: ['0', '1', '4']}
  Sunstars: {type: nominal, values: ['0', '1', '2', '3', '4', '5', '6', '7', '9', '10', '14', '15', '22', '50']}
  Crescent: {type: nominal, values: ['0', '1']}
  Triangle: {type: nominal, values: ['0', '1']}
  Icon: {type: nominal, values: ['0', '1']}
  Animate: {type: nominal, values: ['0', '1']}
  Text: {type: nominal, values: ['0', '1']}
  TopLeft: {type: nominal, values: [black, blue, gold, green, orange, red, white]}
  BotRight: {type: nominal, values: [black, blue, brown, gold, green, orange, red, white]}
