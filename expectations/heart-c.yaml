# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 303
classes: {'0': 164, '1': 139}
attributes:
  age: {type: numeric, range: [29, 77]}
  gender: {type: nominal, values: [female, male]}
  chest_pain: {type: nominal, values: [asymptomatic, atypical_ang, non-anginal, typical_ang]}
  rest_SBP: {type: numeric, range: [94, 200]}
  cholesterol: {type: numeric, range: [126, 564]}
  fasting_blood_sugar_120: {type: nominal, values: ['0', '1']}
  rest_ECG: {type: nominal, values: [ST-T_abnormal, left_vent_hypertrophy, normal]}
  max_HR: {type: numeric, range: [71, 202]}
  exerc_ind_ang: {type: nominal, values: ['0', '1']}
  ST_by_exercise: {type: numeric, range: [0, 6.2]}
  slope_peak_exc_ST: {type: nominal, values: [downsloping, flat, upsloping]}
  major_vessels_colored: {type: numeric, range: [0, 3], missing: 4}
  thal: {type: nominal, values: [fixed_defect, normal, reversable_defect], missing: 2}
