// records of many shapes, optional chains and a switch
let seed = 12345;
const rand = (n) => (seed = (seed * 1103515 + 12345) % 2147483647) % n;
const kinds = ["push", "issue", "comment", "review", "release", "fork"];
const events = Array.from({ length: 20000 }, (_, id) => {
  const event = { id, type: kinds[rand(6)] };
  if (rand(2)) event.actor = { login: "u" + rand(50) };
  if (rand(2)) event.size = rand(100);
  if (rand(3)) event.repo = { name: "r" + rand(9), owner: rand(2) ? { id: rand(9) } : null };
  if (rand(2)) event.labels = ["a", "b"].slice(rand(3));
  return event;
});
let score = 0;
for (let round = 0; round < 15; round++)
  for (const event of events) {
    switch (event.type) {
      case "push": score += event.size ?? 1; break;
      case "issue": case "comment": score += event.labels?.length ?? 0; break;
      case "review": score += event.actor?.login.length ?? 0; break;
      default: score += event.repo?.owner?.id ?? 0;
    }
    if ("size" in event && typeof event.actor === "object") score++;
  }
return score;
