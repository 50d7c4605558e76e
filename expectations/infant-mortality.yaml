# What this base must look like before a study uses it. Edit freely.
# The bounds are what each measure can plausibly be, not what it was in 2000. The recipe may add or remove
# attributes: those listed here are checked where they are present.
rows: [5507, 5570]
classes: {"0": [500, null], "1": [500, null]}
exact_columns: false
attributes:
  schooling_years: {type: numeric, range: [0, 20]}
  adult_illiteracy: {type: numeric, range: [0, 100]}
  literacy: {type: numeric, range: [0, 100]}
  school_attendance: {type: numeric, range: [0, 150]}
  income_per_capita: {type: numeric, range: [0, 10000]}
  gini: {type: numeric, range: [0, 1]}
  poverty_intensity: {type: numeric, range: [0, 100]}
  indigence_intensity: {type: numeric, range: [0, 100]}
  urban_population: {type: numeric, range: [0, 20000000]}
  rural_population: {type: numeric, range: [0, 2000000]}
  area: {type: numeric, range: [0, 200000]}
  density: {type: numeric, range: [0, 20000]}
  distance_to_capital: {type: numeric, range: [0, 2000]}
  fertility: {type: numeric, range: [0, 10]}
  piped_water: {type: numeric, range: [0, 100]}
  bathroom_and_water: {type: numeric, range: [0, 100]}
  refuse_collection: {type: numeric, range: [0, 100]}
  electricity: {type: numeric, range: [0, 100]}
  inadequate_water_and_sewage: {type: numeric, range: [0, 100]}
  crowding: {type: numeric, range: [0, 100]}
  population: {type: numeric, range: [1, 20000000]}
  low_income_share: {type: numeric, range: [0, 100]}
  unemployment: {type: numeric, range: [0, 100], missing: 9}
  establishments: {type: numeric, range: [0, 50000]}
  health_spending: {type: numeric, range: [0, 20000], missing: 171}
  births: {type: numeric, range: [0, 500000]}
  sewer_share: {type: numeric, range: [0, 100]}
  septic_tank_share: {type: numeric, range: [0, 100]}
  pit_share: {type: numeric, range: [0, 100]}
  no_facility_share: {type: numeric, range: [0, 100]}
  urban_share: {type: numeric, range: [0, 100]}
  establishments_per_10000: {type: numeric, range: [0, 200]}
  births_per_1000: {type: numeric, range: [0, 100]}
