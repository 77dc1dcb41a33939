import { dumpDialect } from "../http/dump.js";

const LEAD = /^Dump Re(?:quest|sponse) /;

/** oci-go-sdk, which starts the dump on its title's line. */
export const oci = dumpDialect({ name: "oci", opening: LEAD, lead: LEAD });
