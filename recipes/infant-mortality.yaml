# How the infant-mortality base is built from the exports in data/raw/brazil.
# docs/infant-mortality.md explains each key. The addresses are third parties' copies.

rows: atlas-2003 # the 5,507 municipalities of the 2000 census

# Deaths before the first birthday per 1,000 live births. Atlas 2013 re-estimated the year 2000,
# so only the 2003 edition gives the dissertation's classes.
label: {column: infant_mortality, above: 25}

sources:
  atlas-2003: # PNUD, IPEA and FJP
    file: atlas2003_consulta_municipios_2000.csv
    layout: atlas
    absent: missing
    columns:
      infant_mortality: Mortalidade até um ano de idade, 2000
      schooling_years: Média de anos de estudo das pessoas de 25 anos ou mais de idade, 2000
      adult_illiteracy: Percentual de pessoas de 25 anos ou mais analfabetas, 2000
      literacy: Taxa de alfabetização, 2000
      school_attendance: Taxa bruta de freqüência à escola, 2000
      income_per_capita: Renda per Capita, 2000
      gini: Índice de Gini, 2000
      poverty_intensity: Intensidade da pobreza, 2000
      indigence_intensity: Intensidade da indigência, 2000
      urban_population: População urbana, 2000
      rural_population: População rural, 2000
      area: Área (km²)
      density: Densidade demográfica, 2000
      distance_to_capital: Distância à capital (km)
      fertility: Taxa de fecundidade total, 2000
    sha256: 5d711b3f95d047a8b9f45843fc20114238230d80e805bb373f9124bc2cfea487
    url: https://raw.githubusercontent.com/brunolucian/Ibope_DTM/370edfde9cfe13a032014e084db44f8fd433acbb/informacoes_municipais.csv

  atlas-2013: # PNUD, IPEA and FJP, as packaged by ABJ
    file: abjdata_pnud_muni.rda
    layout: atlas
    where: {ano: 2000}
    absent: missing
    columns:
      piped_water: t_agua
      bathroom_and_water: t_banagua
      refuse_collection: t_lixo
      electricity: t_luz
      inadequate_water_and_sewage: agua_esgoto
      crowding: t_dens
    sha256: cdf27456fdb5f36d7356d33b5e48beed87970babaf2344f34459537ff5a66954
    url: https://raw.githubusercontent.com/abjur/abjData/afa83b359917b6e974fbe7281f340a66b2a86cfe/data/pnud_muni.rda

  population: # IBGE, SIDRA table 202
    file: sidra_tabela202_populacao_2000_2010.xlsx
    layout: sidra
    where: {Situação do domicílio: Total}
    absent: missing
    columns:
      population: 2000 / Total
    sha256: 167279e5dbc06728739aa56aa794d9ed3886bbc8b5cd2719c5001b321dd7200b
    url: https://raw.githubusercontent.com/rfsaldanha/brpop/eef85532e430b4687f33097952b6b13811659087/data-raw/ibge/tabela202.xlsx

  sanitation: # IBGE census, served by DATASUS
    file: tabnet_instalacoes_sanitarias_2000.csv
    layout: tabnet
    absent: zero
    columns:
      with_sewer: Rede geral de esgoto ou pluvial
      with_septic_tank: Fossa séptica
      with_pit: Fossa rudimendar # TabNet's own spelling
      with_no_facility: Não tem instalação sanitária
      residents: Total
    sha256: ada2f3c4f7d492a6a6a96ca2f8d269f16374ecabebdaf1690026233e15d76756
    url: https://raw.githubusercontent.com/LuizaSabbagGalvao/Trab-final--econometria-3/43a5535f59e49ed7e8e7dc5ac37491ec5cef90e3/TabNet%20Win32%203.0_%20Instala%C3%A7%C3%B5es%20sanit%C3%A1rias%20-%20Brasil2000.csv

  low-income: # IBGE census, served by DATASUS
    file: tabnet_baixa_renda_2000.csv
    layout: tabnet
    absent: missing
    columns:
      low_income_share: "% população com renda < 1/2 SM"
    sha256: 69c6069ed6c8b85a0391b088b4c791691fda412a160ea3f448e882cb4db15885
    url: https://raw.githubusercontent.com/LuizaSabbagGalvao/Trab-final--econometria-3/43a5535f59e49ed7e8e7dc5ac37491ec5cef90e3/TabNet%20Win32%203.0_%20Propor%C3%A7%C3%A3o%20de%20pessoas%20com%20baixa%20renda%20-%20Brasil2000.csv

  unemployment: # IBGE census, served by DATASUS
    file: tabnet_desemprego_2000.csv
    layout: tabnet
    absent: missing
    columns:
      unemployment: Taxa de desemprego 16a e+
    sha256: b2a1a795e10375400fec798cb6735acb2fcb013cb5154a14e56884183890dbaf
    url: https://raw.githubusercontent.com/LuizaSabbagGalvao/Trab-final--econometria-3/43a5535f59e49ed7e8e7dc5ac37491ec5cef90e3/TabNet%20Win32%203.0_%20Taxa%20de%20desemprego%20-%20Brasil2000.csv

  establishments: # DATASUS, CNES
    file: tabnet_cnes_estabelecimentos_2005_2019.csv
    layout: tabnet
    absent: zero
    columns:
      establishments: 2005/Dez
    sha256: b3f7f094388bb9f536004ab3f4f0cba7618c85d3cbe1cf077556f402b56b394a
    url: https://raw.githubusercontent.com/lpgarcia18/impacto_upas/49ca6cfb6e70d99ddbde8bd27da98690ec03e086/dados/abertura_outras%20emergencias_2010_2019.csv

  health-spending: # DATASUS, SIOPS, tidied by a third party
    file: thirdparty_siops_health_spend_2000_2019.csv
    layout: table
    where: {year: 2000}
    absent: missing
    columns:
      health_spending: pc_spend
    sha256: b1dda2c77b086eb729a68efd1da0e9bea1939d4a53cbe56312b6cd5cc6bb28ec
    url: https://raw.githubusercontent.com/michelszklo/infant_mortality_br/d2e502ccb38c7448112ed37e8e826c66126538af/clean_data/df_spend.csv

  births: # DATASUS, SINASC, tidied by a third party
    file: thirdparty_sinasc_births_2000_2019.csv
    layout: table
    where: {year: 2000}
    absent: zero
    columns:
      births: births
    sha256: 4f98c42964a82b8a14b39be5c66bf9cc9a219a201ea8ebd3367a5dc0e35f58c1
    url: https://raw.githubusercontent.com/michelszklo/infant_mortality_br/d2e502ccb38c7448112ed37e8e826c66126538af/clean_data/df_births.csv

derived:
  sewer_share: 100 * with_sewer / residents
  septic_tank_share: 100 * with_septic_tank / residents
  pit_share: 100 * with_pit / residents
  no_facility_share: 100 * with_no_facility / residents
  urban_share: 100 * urban_population / population
  establishments_per_10000: 10000 * establishments / population
  births_per_1000: 1000 * births / population

# Read only for the formulas above.
leave_out: [with_sewer, with_septic_tank, with_pit, with_no_facility, residents]
