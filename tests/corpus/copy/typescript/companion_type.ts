interface StoredRecipe {
  title: string;
}

export class Recipe {
  constructor(readonly title: string) {}

  static duplicate(source: Recipe): Recipe {
    return new Recipe(source.title);
  }

  static restore(stored: StoredRecipe): Recipe {
    return new Recipe(stored.title);
  }
}
