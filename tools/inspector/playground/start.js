// The playground comes first, since the page asks its first question as soon as it starts.

import "./playground.js";
import "../page/main.js";
