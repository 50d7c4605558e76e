# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 1000
classes: {good: 700, bad: 300}
attributes:
  checking_status: {type: nominal, values: [<0, 0<=X<200, '>=200', no checking]}
  duration: {type: numeric, range: [4, 72]}
  credit_history: {type: nominal, values: [no credits/all paid, all paid, existing paid, delayed previously, critical/other existing credit]}
  purpose: {type: nominal, values: [new car, used car, furniture/equipment, radio/tv, domestic appliance, repairs, education, vacation, retraining, business, other]}
  credit_amount: {type: numeric, range: [250, 18424]}
  savings_status: {type: nominal, values: [<100, 100<=X<500, 500<=X<1000, '>=1000', no known savings]}
  employment: {type: nominal, values: [unemployed, <1, 1<=X<4, 4<=X<7, '>=7']}
  installment_commitment: {type: numeric, range: [1, 4]}
  personal_status: {type: nominal, values: [male div/sep, female div/dep/mar, male single, male mar/wid, female single]}
  other_parties: {type: nominal, values: [none, co applicant, guarantor]}
  residence_since: {type: numeric, range: [1, 4]}
  property_magnitude: {type: nominal, values: [real estate, life insurance, car, no known property]}
  age: {type: numeric, range: [19, 75]}
  other_payment_plans: {type: nominal, values: [bank, stores, none]}
  housing: {type: nominal, values: [rent, own, for free]}
  existing_credits: {type: numeric, range: [1, 4]}
  job: {type: nominal, values: [unemp/unskilled non res, unskilled resident, skilled, high qualif/self emp/mgmt]}
  num_dependents: {type: numeric, range: [1, 2]}
  own_telephone: {type: nominal, values: [none, 'yes']}
  foreign_worker: {type: nominal, values: ['yes', 'no']}
