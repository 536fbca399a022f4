// The whole of Hydrogen, put together from its SDK.

import olmScript from "@matrix-org/olm/olm.js" with { type: "bytes" };
import olmWasm from "@matrix-org/olm/olm.wasm" with { type: "bytes" };
import * as sdk from "hydrogen-view-sdk";
import "hydrogen-view-sdk/style.css";

const url = (bytes, type) => URL.createObjectURL(new Blob([bytes], { type }));
const olm = { wasm: url(olmWasm, "application/wasm"), wasmBundle: url(olmScript, "text/javascript") };
const config = { defaultHomeServer: new URLSearchParams(location.search).get("homeserver") };
const assetPaths = { olm, serviceWorker: "sw.js" };
const platform = new sdk.Platform({ container: document.body, assetPaths, config });
await platform.init();

const navigation = sdk.createNavigation();
platform.setNavigation(navigation);
const urlRouter = sdk.createRouter({ navigation, history: platform.history });
urlRouter.attach();
const features = await sdk.FeatureSet.load(platform.settingsStorage);
const model = new sdk.RootViewModel({ platform, urlRouter, navigation, features });
await model.load();
platform.createAndMountRootView(model);
