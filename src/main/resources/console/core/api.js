import { Cell } from "./state.js";

/** What the server says of the login: undefined until it has been asked, and null for nobody. */
export const user = new Cell(undefined);

/** Has the members of the API's error: code, message, and perhaps hint, position and stack. */
export class ApiError extends Error {
  constructor(error) {
    super(error.message);
    Object.assign(this, error);
  }
}

const UNREACHABLE = {
  code: "unreachable",
  message: "The server does not answer.",
  hint: "See whether tarn serve is still running, then try again.",
};

export async function request(method, path, body) {
  let answer;
  try {
    const response = await fetch(`/api/${path}`, {
      method,
      headers: body && { "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      keepalive: method === "DELETE",
    });
    answer = response.status === 204 ? {} : await response.json();
  } catch {
    throw new ApiError(UNREACHABLE);
  }
  if (answer.error?.code === "not_logged_in") user.set(null);
  // A call's own error comes with its id, and is no failure of the request.
  if (answer.error && !answer.id) throw new ApiError(answer.error);
  return answer;
}

export function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return request("GET", given.length ? `${path}?${new URLSearchParams(given)}` : path);
}

export const post = (path, body) => request("POST", path, body);

/** The first result set of some SQL, which leaves no trace in the history. */
export async function resultOf(order) {
  const { results } = await post("sql", { dialect: "tsql", valuesAsText: true, ...order });
  return results[0];
}

/** The rows of a query in T-SQL, as objects whose values are strings. */
export async function records(database, sql, parameters) {
  const { columns, rows } = await resultOf({ database, sql, parameters });
  return rows.map((row) => Object.fromEntries(columns.map((name, place) => [name, row[place]])));
}

export async function greet() {
  user.set(await get("me"));
}
