"""The campaign: stages that lead from 5x5 to Evil Expert."""
