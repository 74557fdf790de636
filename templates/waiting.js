// Under `looparch preview`, before there has been a picture. The address stays as it is, for when there is one.

import { followNews } from "./news.js";

followNews(() => location.reload());
