"""Predict the next token, or the rest of the line, in an editor's buffer.

In go a buffer's text and the offset of its cursor. Out come `Completion`s, each with its
probability. `completer.Completer` is the entry point. Say that the buffer ends with

    basket = Basket()
    total = basket.sh

1. `index` has learned the other files: their n-gram counts, which names go together
   (`relations`), and where spaces stand (`spacing`).
2. `cursor` finds that `sh` is being typed, and gives the tokens before and after it as `lexical`
   code, which needs no parse. `matching` lists the known spellings that `sh` may become.
3. `context` gathers what is known at the cursor. `outline` tells from brackets and indentation
   that a member of a `Basket` is wanted. `skeleton` shortens the text (with `statements`) and
   closes its last statement, so that the semantic model can list the members of `Basket`.
   `similar_places` finds where the code went much the same way, with the index's `concordance`,
   and `analogies` carries what was written there over to the names at the cursor.
4. `candidates` picks a few dozen tokens, `shipping_cost` among them. `features`, `name_signals` and
   `similarity_signals` describe each, and in `ranking` a small network turns that into
   probabilities. `weighted_model` mixes in a saved model, if the user gave one.
5. `next_token` returns the best names, and `details` adds their signatures and imports.
   `rest_of_line` repeats steps 3 and 4, a token at a time, and `soundness` parses the result.

The network was trained on exactly these candidates and features. After any change to what steps 3
and 4 compute, run training/ranker.py again.
"""
