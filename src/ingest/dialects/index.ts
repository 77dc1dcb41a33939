import type { Dialect } from "../http/dialect.js";
import { alicloud } from "./alicloud.js";
import { awsDumps } from "./aws-dumps.js";
import { awsFields } from "./aws-fields.js";
import { azapi } from "./azapi.js";
import { azcore } from "./azcore.js";
import { azureNative } from "./azure-native.js";
import { azuread } from "./azuread.js";
import { azurerm } from "./azurerm.js";
import { bareDump } from "./bare-dump.js";
import { databricks } from "./databricks.js";
import { elasticsearch } from "./elasticsearch.js";
import { fastly } from "./fastly.js";
import { googleDcl } from "./google-dcl.js";
import { gophercloud } from "./gophercloud.js";
import { keycloak } from "./keycloak.js";
import { oci } from "./oci.js";
import { restapiDumps, restapiRequests } from "./restapi.js";
import { resty } from "./resty.js";
import { retryablehttp } from "./retryablehttp.js";
import { scaleway } from "./scaleway.js";
import { sdkBanner } from "./sdk-banner.js";
import { sdkFields } from "./sdk-fields.js";
import { tencentcloud } from "./tencentcloud.js";

/** An entry goes to the first dialect that accepts it, or else to the general reader. The most common come first. */
export const DIALECTS: readonly Dialect[] = [
  awsFields,
  sdkBanner,
  sdkFields,
  awsDumps,
  azurerm,
  bareDump,
  azuread,
  googleDcl,
  scaleway,
  oci,
  elasticsearch,
  databricks,
  azapi,
  azcore,
  azureNative,
  tencentcloud,
  alicloud,
  resty,
  gophercloud,
  fastly,
  keycloak,
  restapiRequests,
  restapiDumps,
  retryablehttp,
];
