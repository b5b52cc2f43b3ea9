// Calls to the server, which all carry this start's secret token.

/** A failure that the user is told about. */
export class Refusal extends Error {}

function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!given) return;
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname);
}

takeToken();
addEventListener("hashchange", () => location.reload());

async function post(path, body) {
  const headers = { "X-Token": sessionStorage.getItem("token") ?? "" };
  const response = await fetch(`/api/${path}`, { method: "POST", headers, body }).catch(() => {
    throw new Refusal("The studio is not running. Your labels are saved; start it again with `unweave studio`.");
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

export const call = async (path, request = {}) => (await post(path, JSON.stringify(request))).json();

export const upload = async (path, name, file) => (await post(`${path}?${new URLSearchParams({ name })}`, file)).json();

/** Gives what the server has to say about the file, if anything. */
export async function download(path, request, name) {
  const link = document.createElement("a");
  const response = await post(path, JSON.stringify(request));
  link.href = URL.createObjectURL(await response.blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return decodeURIComponent(response.headers.get("X-Notice"));
}
