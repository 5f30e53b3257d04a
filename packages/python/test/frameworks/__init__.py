"""Each framework's real agent behind one face, with a scripted model.

`run(calls, saved=None, nested=False, **options)` has the model make `calls` in one turn, with the ids c0, c1
and so on. It gives `{"saved": text}` if the run paused, or else `{"told": {call id: text}}` as the model saw
it. With `nested`, a sub-agent that nobody gated by hand makes the calls. With `steps`, the model makes them
in that many turns, with the same ids. A result in parts is told as a list of its texts and pictures' URLs.
"""
