"""The two papers: their figures, their claims, the ablation, and the Brazilian base."""
