// categories is in the order of package intl's pluralCategory. "1" is the form for exactly one.
const categories = ["other", "one", "few", "many", "two", "zero", "1"];

// forms writes a text's plural forms between bars. An empty one is the same as the first.
function forms(table = {}) {
  const isImplied = (category) => category !== "other" && table[category] === table.other;
  return categories.map((category) => (isImplied(category) ? "" : (table[category] ?? ""))).join("|").replace(/\|+$/, "");
}

// V8 writes a plain space where CLDR has a narrow one.
const plainSpaces = (text) => text?.replaceAll("\u202f", " ");

module.exports = { categories, forms, plainSpaces };
