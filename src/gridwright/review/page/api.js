// Calls to the server. The token goes in a header: a cookie would go to every port of this host.

export class ApiError extends Error {
  constructor({ error, kind }) {
    super(error);
    this.kind = kind;
  }
}

export const useToken = (token) => sessionStorage.setItem("token", token);

export async function request(path, { query = {}, json, headers, ...rest } = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const authorization = `Bearer ${encodeURIComponent(sessionStorage.getItem("token"))}`;
  const sent = json && { method: "POST", body: JSON.stringify(json) };
  const response = await fetch(`/api/${path}?${new URLSearchParams(given)}`, {
    headers: { authorization, ...headers },
    ...sent,
    ...rest,
  }).catch(() => {
    throw new ApiError({ error: "The server does not answer. Start it with: gridwright serve" });
  });
  if (response.ok) return response;
  const fault = { error: "The server met a fault; its terminal shows it." };
  throw new ApiError(await response.json().catch(() => fault));
}

export const call = async (path, settings) => (await request(path, settings)).json();
