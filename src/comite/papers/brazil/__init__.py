"""The infant-mortality base, built by a recipe from IBGE, DATASUS and PNUD exports."""
