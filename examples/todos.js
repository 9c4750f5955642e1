// Where is the unfinished work in a source tree?
//
//   cmrepl run --root DIR examples/todos.js
const pattern = "**/*.{go,js,ts,py,rs,java,c,h}";
const marker = /\b(TODO|FIXME)\b/;

const { paths } = await tools.files.glob({ pattern });
const unreadable = [];

// A run may make 1,000 calls, so a larger tree is searched in one call and not read file by file.
const notes =
  paths.length < 1000
    ? (await Promise.all(paths.map(notesIn))).flat()
    : (await tools.files.grep({ pattern: marker.source, glob: pattern })).matches;

async function notesIn(path) {
  try {
    const { text } = await tools.files.read({ path });
    return text.split("\n").filter((line) => marker.test(line)).map((text) => ({ path, text }));
  } catch {
    unreadable.push(path);
    return [];
  }
}

const counts = [...Map.groupBy(notes, (note) => note.path)].map(([path, found]) => [path, found.length]);
return {
  files: paths.length,
  filesWithNotes: counts.length,
  notes: notes.length,
  most: Object.fromEntries(counts.sort((a, b) => b[1] - a[1]).slice(0, 5)),
  unreadable: unreadable.length ? unreadable.sort() : undefined,
};
