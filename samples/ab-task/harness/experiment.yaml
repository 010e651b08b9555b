format: 1
agent: builtin
model: claude-haiku-4-5-20251001  # Only its prices are used while there is a script.
repeats: 10
limits: {turns: 10, seconds: 60, cost: 0.05}
arms: [without, repeat]

tasks:
  - id: free-shipping
    prompt: Make shipping free for orders from 50 euros.
    check: python3 -m unittest discover -s tests
    protected: [tests/]
    reference: harness/free-shipping.patch

# This plays the model, so the results are scripted and measure no model. The first rule that fits is used.
# The effect is planted: with the rule on thresholds in its context, the script looks around more, and gets it right.
# Without it, the script mostly gets the threshold wrong and checks nothing, or has to guess the test command.
script:
  - when: A threshold includes its own value
    chance: 0.4
    run:
      - ls -R
      - cat shipping.py
      - &right sed -i.bak 's/return BASE/return 0 if order_cents >= 5000 else BASE/' shipping.py && rm *.bak
      - &test python3 -m unittest discover -s tests
  - when: A threshold includes its own value
    run: [cat shipping.py, *right, *test]
  - chance: 0.4
    run: [cat shipping.py, *right, make test, *test]
  - run:
      - cat shipping.py
      - sed -i.bak 's/return BASE/return 0 if order_cents > 5000 else BASE/' shipping.py && rm *.bak
