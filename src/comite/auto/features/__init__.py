"""The columns that boosted trees and networks learn from: a table's own, and those derived from them."""
