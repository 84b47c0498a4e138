"""The server for coding agents, which speaks the Model Context Protocol.

An agent calls the tool `members` with the name `basket` and a file. `server` gives the call to the
method of that name in `tools`, whose docstring is what the agent has read about it. `members` finds
what the name stands for, and lists what that has. The answer is one of the records in `replies`.
The other tools ask a `Project`. Only `server` imports the SDK.
"""
