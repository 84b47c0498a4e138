"""Search from words to code, and from code to words.

In go a project's files and a query, or a piece of code. Out come `Hits`, which are functions and
classes, or `Descriptions`. `finder.Finder` is the entry point. Say that a project has

    def retry(call):
        '''Try again with exponential backoff.'''

and that the query is "back off and try again".

1. `files` reads each changed file. `snippets` finds `retry` in it, and `prose` takes the summary
   from its docstring. `terms` stems their words, and `index` stores them in SQLite.
2. `query` turns the query into terms too, and finds that "back off" also stands as `backoff`.
3. `rules` picks candidates: by BM25, and by nearness in meaning, which `vectors` knows.
4. `ranking` scores each, in part by how well the `term_models` predict the query. `rules` adds
   points for a symbol that is named, and takes some from tests. `paraphrases` lifts what the
   docs name beside those words, in the sections that `mentions` has indexed.

To start from code, `subjects` finds the definition that is meant. Then `similarity` lists code that
is like it, or `describing` borrows a summary that is true of it too.

Two options add to the score. `encoder` runs a sentence encoder, which `pretrained` loads. `bimodal`
runs a model that `training` fits on the project's own `pairs` of summary and code.
"""
