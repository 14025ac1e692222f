def final_score(marks):
    if len(marks) < 3:
        raise ValueError("too few marks")
    kept = sorted(marks)[1:-1]
    return sum(kept) / len(kept)
