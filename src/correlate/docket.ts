export { Dispatcher as Docket } from "./dispatcher.js";
