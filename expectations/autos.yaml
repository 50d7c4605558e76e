# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 205
classes: {'-2': 3, '-1': 22, '0': 67, '1': 54, '2': 32, '3': 27}
attributes:
  normalized_losses: {type: numeric, range: [65, 256], missing: 41}
  make: {type: nominal, values: [alfa-romero, audi, bmw, chevrolet, dodge, honda, isuzu, jaguar, mazda, mercedes-benz, mercury, mitsubishi, nissan, peugot, plymouth, porsche, renault, saab, subaru, toyota, volkswagen, volvo]}
  fuel_type: {type: nominal, values: [diesel, gas]}
  aspiration: {type: nominal, values: [std, turbo]}
  num_of_doors: {type: nominal, values: [four, two], missing: 2}
  body_style: {type: nominal, values: [convertible, hardtop, hatchback, sedan, wagon]}
  drive_wheels: {type: nominal, values: [4wd, fwd, rwd]}
  engine_location: {type: nominal, values: [front, rear]}
  wheel_base: {type: numeric, range: [86.6, 120.9]}
  length: {type: numeric, range: [141.1, 208.1]}
  width: {type: numeric, range: [60.3, 72.3]}
  height: {type: numeric, range: [47.8, 59.8]}
  curb_weight: {type: numeric, range: [1488, 4066]}
  engine_type: {type: nominal, values: [dohc, dohcv, l, ohc, ohcf, ohcv, rotor]}
  num_of_cylinders: {type: nominal, values: [eight, five, four, six, three, twelve, two]}
  engine_size: {type: numeric, range: [61, 326]}
  fuel_system: {type: nominal, values: [1bbl, 2bbl, 4bbl, idi, mfi, mpfi, spdi, spfi]}
  bore: {type: numeric, range: [2.54, 3.94], missing: 4}
  stroke: {type: numeric, range: [2.07, 4.17], missing: 4}
  compression_ratio: {type: numeric, range: [7, 23]}
  horsepower: {type: numeric, range: [48, 288], missing: 2}
  peak_rpm: {type: numeric, range: [4150, 6600], missing: 2}
  city_mpg: {type: numeric, range: [13, 49]}
  highway_mpg: {type: numeric, range: [16, 54]}
  price: {type: numeric, range: [5118, 45400], missing: 4}
