openapi: 3.1.0
info:
  title: Tarn
  version: "1"
  description: >-
    Runs SQL in any of Tarn's dialects, with the logins and permissions of its other doors.
    A body is JSON, and an unknown member of it is refused. A member whose value would be null is left out.
  license: { name: Apache-2.0, identifier: Apache-2.0 }
servers:
  - url: /
security: [{ basic: [] }, { token: [] }]

paths:
  /api/sql:
    post:
      operationId: run
      summary: Runs SQL, and answers when it has ended
      description: >-
        An answer of more than 1 MiB streams under the status 200. If the call then fails, the JSON still ends with its error,
        but the last chunk is withheld, so that a client reports a broken transfer.
      parameters: [{ $ref: "#/components/parameters/key" }]
      requestBody: { $ref: "#/components/requestBodies/order" }
      responses:
        "200": { $ref: "#/components/responses/answer" }
        default: { $ref: "#/components/responses/failedAnswer" }
  /api/calls:
    post:
      operationId: start
      summary: Starts a call, which goes on by itself
      parameters: [{ $ref: "#/components/parameters/key" }]
      requestBody: { $ref: "#/components/requestBodies/order" }
      responses:
        "202": { $ref: "#/components/responses/call" }
        default: { $ref: "#/components/responses/error" }
    get:
      operationId: listCalls
      summary: The login's calls, the newest first
      parameters:
        - { name: limit, in: query, schema: { type: integer, maximum: 1000, default: 100 } }
      responses:
        "200":
          description: The calls
          content:
            application/json:
              schema: { properties: { calls: { type: array, items: { $ref: "#/components/schemas/Call" } } } }
        default: { $ref: "#/components/responses/error" }
  /api/calls/{id}:
    get:
      operationId: poll
      summary: A call's state
      parameters: [{ $ref: "#/components/parameters/id" }, { $ref: "#/components/parameters/wait" }]
      responses:
        "200": { $ref: "#/components/responses/call" }
        default: { $ref: "#/components/responses/error" }
  /api/calls/{id}/cancel:
    post:
      operationId: cancel
      summary: Stops a call, if it is running
      parameters: [{ $ref: "#/components/parameters/id" }, { $ref: "#/components/parameters/wait" }]
      responses:
        "200": { $ref: "#/components/responses/call" }
        default: { $ref: "#/components/responses/error" }
  /api/calls/{id}/answer:
    get:
      operationId: answer
      summary: What /api/sql would have answered, once the call has ended
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200": { $ref: "#/components/responses/answer" }
        default: { $ref: "#/components/responses/failedAnswer" }
  /api/calls/{id}/events:
    get:
      operationId: events
      summary: About 1 MiB of what a call has given so far
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/wait"
        - { name: cursor, in: query, description: The member next of the page before, schema: { type: string } }
        - { name: rows, in: query, description: The most rows to give of each result set, schema: { type: integer } }
      responses:
        "200":
          description: A page
          content:
            application/json:
              schema:
                required: [events, call]
                properties:
                  events: { type: array, items: { $ref: "#/components/schemas/Event" } }
                  next: { type: string, description: Absent once the call has ended and all has been given }
                  call: { $ref: "#/components/schemas/Call" }
        default: { $ref: "#/components/responses/error" }
  /api/calls/{id}/csv/{result}:
    get:
      operationId: csv
      summary: One result set of a call that has ended, for a spreadsheet
      description: Text that could pass for a formula gets an apostrophe before it.
      parameters:
        - $ref: "#/components/parameters/id"
        - { name: result, in: path, required: true, schema: { type: integer, minimum: 1 } }
      responses:
        "200": { description: RFC 4180 with a byte-order mark, content: { text/csv: {} } }
        default: { $ref: "#/components/responses/error" }
  /api/calls/{id}/details:
    get:
      operationId: details
      summary: The statements and the profile of a call that has ended
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200": { description: The details, content: { application/json: { schema: { $ref: "#/components/schemas/Details" } } } }
        default: { $ref: "#/components/responses/error" }
  /api/sessions:
    post:
      operationId: openSession
      summary: Opens a session, which keeps its transaction, temporary tables and settings from call to call
      responses:
        "201": { description: The session, content: { application/json: { schema: { properties: { id: { type: string } } } } } }
        default: { $ref: "#/components/responses/error" }
  /api/sessions/{id}:
    delete:
      operationId: closeSession
      summary: Cancels what a session runs, rolls back, and ends it
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "204": { description: It is ending }
        default: { $ref: "#/components/responses/error" }
  /api/check:
    post:
      operationId: check
      summary: Finds the mistakes in SQL, and runs none of it
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Text" } } } }
      responses:
        "200":
          description: Up to about 100 problems
          content:
            application/json:
              schema:
                properties:
                  problems:
                    type: array
                    items:
                      properties:
                        certain: { type: boolean, description: False if what runs before it may yet make it right }
                        error: { $ref: "#/components/schemas/Error" }
        default: { $ref: "#/components/responses/error" }
  /api/completions:
    post:
      operationId: complete
      summary: What could replace the word before a cursor, the likeliest first
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Text"
                - properties: { cursor: { type: integer, description: In UTF-16 code units; the end unless given } }
      responses:
        "200":
          description: Up to 300 names
          content:
            application/json:
              schema:
                properties:
                  completions:
                    type: array
                    items:
                      properties:
                        text: { type: string }
                        kind: { enum: [column, field, table, routine, schema, keyword, function] }
        default: { $ref: "#/components/responses/error" }
  /api/lake:
    get:
      operationId: browse
      summary: A folder of the lake; with no source and no path, the data sources and mounts that the login may read
      parameters:
        - { name: database, in: query, schema: { type: string } }
        - { name: source, in: query, description: A data source, schema: { type: string } }
        - { name: path, in: query, description: Within the data source; or else a whole URL, schema: { type: string } }
      responses:
        "200":
          description: The first 1,000 entries
          content:
            application/json:
              schema:
                properties:
                  more: { type: boolean }
                  entries:
                    type: array
                    items:
                      properties:
                        name: { type: string }
                        source: { type: string }
                        path: { type: string }
                        bytes: { type: integer, description: Absent for a folder }
                        modifiedMillis: { type: integer }
        default: { $ref: "#/components/responses/error" }
  /api/me:
    get:
      operationId: me
      summary: The login, the server's version and usual dialect, the login's databases, and each dialect's keywords
      responses:
        "200": { description: "login, version, dialect, databases and keywords", content: { application/json: {} } }
        default: { $ref: "#/components/responses/error" }
  /api/tokens:
    get:
      operationId: listTokens
      summary: The login's tokens, without their secrets
      responses:
        "200":
          description: The tokens
          content:
            application/json:
              schema: { properties: { tokens: { type: array, items: { $ref: "#/components/schemas/Token" } } } }
        default: { $ref: "#/components/responses/error" }
    post:
      operationId: makeToken
      summary: Makes a token, whose secret is shown this once
      security: [{ basic: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [name]
              properties:
                name: { type: string, maxLength: 100 }
                days: { type: integer, minimum: 1, maximum: 3650, default: 90 }
      responses:
        "201": { description: The token, content: { application/json: { schema: { $ref: "#/components/schemas/Token" } } } }
        default: { $ref: "#/components/responses/error" }
  /api/tokens/{id}:
    delete:
      operationId: revokeToken
      summary: Revokes a token
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "204": { description: It no longer counts }
        default: { $ref: "#/components/responses/error" }
  /api/login:
    post:
      operationId: logIn
      summary: Gives the console's page a cookie for 12 hours
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: { required: [login, password], properties: { login: { type: string }, password: { type: string } } }
      responses:
        "204": { description: The cookie is set }
        default: { $ref: "#/components/responses/error" }
  /api/logout:
    post:
      operationId: logOut
      summary: Revokes the page's cookie
      responses:
        "204": { description: It no longer counts }
        default: { $ref: "#/components/responses/error" }
  /api/openapi.yaml:
    get:
      operationId: describe
      summary: This description
      security: []
      responses:
        "200": { description: OpenAPI, content: { application/yaml: {} } }
  /health:
    get:
      operationId: health
      summary: Whether the server and its metastore answer
      security: []
      responses:
        "200": { description: They do, content: { application/json: { example: { status: ok } } } }
        "503": { description: The metastore does not }
  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus, to a login that has VIEW SERVER STATE
      responses:
        "200": { description: Prometheus's text format, content: { text/plain: {} } }
        default: { $ref: "#/components/responses/error" }

components:
  securitySchemes:
    basic: { type: http, scheme: basic }
    token: { type: http, scheme: bearer }

  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
    wait:
      name: wait
      in: query
      description: How many seconds to wait for the call to end, or for more events
      schema: { type: integer, minimum: 0, maximum: 60, default: 0 }
    key:
      name: Idempotency-Key
      in: header
      description: For 24 hours after the call ends, the same request with this key gets that call, and runs nothing
      schema: { type: string, minLength: 1, maxLength: 255 }

  requestBodies:
    order:
      required: true
      content:
        application/json:
          example: { sql: "EXEC etl.load @day = @day", dialect: tsql, parameters: { day: "2026-05-01" } }
          schema:
            allOf:
              - $ref: "#/components/schemas/Text"
              - properties:
                  parameters:
                    type: [array, object]
                    description: Values by place, from 1, or by name. With any, the SQL is one batch.
                  session: { type: string, description: An id from /api/sessions }
                  profile: { type: boolean, description: Whether to time each line; only for a call that is kept }
                  valuesAsText: { type: boolean, description: Whether every value but NULL is given as a string }

  responses:
    answer:
      description: The call has succeeded
      content: { application/json: { schema: { $ref: "#/components/schemas/Answer" } } }
    failedAnswer:
      description: The call has failed, or the request was refused, in which case there is only the error
      content: { application/json: { schema: { $ref: "#/components/schemas/Answer" } } }
    call:
      description: The call
      content: { application/json: { schema: { $ref: "#/components/schemas/Call" } } }
    error:
      description: The request was refused
      content: { application/json: { schema: { properties: { error: { $ref: "#/components/schemas/Error" } } } } }

  schemas:
    Dialect: { enum: [tsql, lpsql, postgres, plsql] }
    Text:
      type: object
      required: [sql]
      properties:
        sql: { type: string }
        dialect: { $ref: "#/components/schemas/Dialect" }
        database: { type: string }
    Heading:
      type: object
      properties:
        columns: { type: array, items: { type: string } }
        types: { type: array, items: { type: string }, description: As the dialect declares them }
        kinds: { type: array, items: { enum: [number, text, date, boolean, json] } }
    Answer:
      type: object
      properties:
        results:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Heading"
              - properties: { rows: { type: array, items: { type: array } } }
        messages: { type: array, items: { type: string } }
        rowsAffected: { type: integer }
        omitted: { type: integer, description: How many messages and later errors were left out after four million characters }
        inTransaction: { const: true }
        error: { $ref: "#/components/schemas/Error" }
        laterErrors: { type: array, items: { $ref: "#/components/schemas/Error" } }
    Place:
      type: object
      properties:
        source: { type: string, description: "query for the request's own text; otherwise a routine, or dynamic SQL" }
        line: { type: integer }
        column: { type: integer }
    Error:
      type: object
      required: [code, message]
      properties:
        code: { type: string, description: "The dialect's own code, or for a refused request a word such as not_logged_in" }
        sqlState: { type: string }
        message: { type: string }
        detail: { type: string }
        hint: { type: string }
        position: { $ref: "#/components/schemas/Place" }
        stack: { type: array, items: { $ref: "#/components/schemas/Place" }, description: "The callers, innermost first" }
    Call:
      type: object
      properties:
        id: { type: string }
        state: { enum: [running, succeeded, failed, cancelled, interrupted] }
        sql: { type: string, description: "Its first 1,000 characters, without secrets" }
        dialect: { $ref: "#/components/schemas/Dialect" }
        startedMillis: { type: integer }
        elapsedMs: { type: number }
        progress: { type: number, description: "Of the running statement, from 0 to 1" }
        profiled: { type: boolean }
        rows: { type: integer }
        rowsAffected: { type: integer }
        error: { $ref: "#/components/schemas/Error" }
        database: { type: string, description: The session's at the end }
        endingDialect: { $ref: "#/components/schemas/Dialect" }
        inTransaction: { type: boolean }
    Event:
      description: A row, or an object with one member
      type: [array, object]
      properties:
        result: { $ref: "#/components/schemas/Heading" }
        end: { type: integer, description: The result set has ended with so many rows }
        message: { type: string }
        rowsAffected: { type: integer }
        error: { $ref: "#/components/schemas/Error" }
    Details:
      type: object
      properties:
        sql: { type: string }
        repeatable: { type: boolean, description: "Whether sql is all that was sent: no secret, parameter or end is missing" }
        statements:
          description: The first 1,000 that ran on the engine
          type: array
          items:
            properties:
              source: { type: string }
              text: { type: string }
              elapsedMs: { type: number }
              rows: { type: integer }
              files: { type: integer }
              bytes: { type: integer }
              error: { type: string }
        profile:
          type: array
          items:
            properties:
              name: { type: string }
              kind: { enum: [REQUEST, ROUTINE, DYNAMIC] }
              dialect: { $ref: "#/components/schemas/Dialect" }
              firstLine: { type: integer }
              text: { type: string }
              lines:
                type: array
                items:
                  properties:
                    line: { type: integer }
                    executions: { type: integer }
                    totalMs: { type: number }
                    ownMs: { type: number }
                    rows: { type: integer }
                    engineExecutions: { type: integer }
                    bytes: { type: integer }
    Token:
      type: object
      properties:
        id: { type: string }
        name: { type: string }
        createdMillis: { type: integer }
        expiresMillis: { type: integer }
        token: { type: string }
