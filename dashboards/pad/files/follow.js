// Keeps the element `live` as the server would now draw it.

import { ask, pause, Refused } from "./common.js";

for (let seen; ; await pause(1)) {
  try {
    const { scores } = await ask("/changes");
    if (scores === seen) continue;
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const [shown, now] = [document, page].map((each) => each.getElementById("live"));
    if (now && !shown.isEqualNode(now)) shown.replaceWith(now);
    seen = scores;
  } catch (problem) {
    if (problem instanceof Refused) location.reload(); // the invitation has ended
  }
}
