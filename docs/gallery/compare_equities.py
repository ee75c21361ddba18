"""Plot ICM minus gambler's ruin as one stack grows against two even opponents."""

from matplotlib.figure import Figure

from icmref import ruin

CHIPS = 200
PAYOUTS = [50, 30, 20]

stacks = range(2, CHIPS, 2)
gaps = []
for stack in stacks:
    opponent = (CHIPS - stack) // 2
    # For three players, `conformal` is a closed form of ruin with ever smaller bets.
    comparison = ruin.compare([stack, opponent, opponent], PAYOUTS, method="conformal")
    gaps.append(comparison.equities[0].difference)

for word, gap in (("overvalues", max(gaps)), ("undervalues", min(gaps))):
    print(f"ICM {word} a stack of {stacks[gaps.index(gap)]} most, by {abs(gap):.2f}")

figure = Figure(figsize=(6, 3), layout="constrained")
axes = figure.subplots()
axes.axhline(0, color="grey", linewidth=0.5)
axes.plot(stacks, gaps)
axes.set(xlabel=f"the player's chips, of {CHIPS}", ylabel="ICM minus ruin, % of the pool")
figure.savefig("equity-gap.png")
