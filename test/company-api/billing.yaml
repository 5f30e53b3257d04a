openapi: 3.0.3
info: { title: Billing, version: "2" }
servers: [{ url: /v2 }]
security: [{ machine: [invoices] }]
components:
  securitySchemes:
    machine:
      type: oauth2
      flows: { clientCredentials: { tokenUrl: /token, scopes: { invoices: Read and change invoices } } }
  parameters:
    Id: { name: id, in: path, required: true, schema: { type: string, example: inv-1 } }
  schemas:
    Invoice:
      type: object
      required: [id, contact]
      properties:
        id: { type: string, readOnly: true }
        contact: { type: string, pattern: '^(?!\.)[a-z.]+@[a-z.]+$' }
        cents:
          { type: integer, format: int64, minimum: 0, exclusiveMinimum: true, maximum: 9223372036854775807 }
        note: { type: string, nullable: true }
paths:
  /invoices:
    get:
      operationId: listInvoices
      parameters:
        - { name: state, in: query, schema: { type: string, enum: [open, paid] } }
        - { name: tag, in: query, schema: { type: array, items: { type: string } } }
        - { name: years, in: query, explode: false, schema: { type: array, items: { type: integer } } }
      responses: { "200": { description: Invoices } }
    delete:
      operationId: voidInvoices
      requestBody:
        required: true
        content: { application/json: { schema: { type: array, items: { type: string } } } }
      responses: { "204": { description: Voided } }
  /invoices/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: getInvoice
      responses: { "200": { description: The invoice, headers: { ETag: { schema: { type: string } } } } }
    patch:
      operationId: changeInvoice
      summary: Change an invoice
      parameters:
        - { name: If-Match, in: header, required: true, schema: { type: string } }
        - { name: X-Idempotency-Key, in: header, schema: { type: string } }
      requestBody:
        required: true
        content: { application/merge-patch+json: { schema: { $ref: "#/components/schemas/Invoice" } } }
      responses: { "200": { description: Changed } }
  /invoices/{id}/scan:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: getScan
      responses: { "200": { description: A picture, content: { image/png: {} } } }
    put:
      operationId: putScan
      requestBody: { content: { multipart/form-data: {} } }
      responses: { "204": { description: Stored } }
  /exports:
    post:
      operationId: startExport
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              {
                type: object,
                properties: { name: { type: string }, columns: { type: array, items: { type: string } } },
              }
      responses: { "202": { description: Started, headers: { Location: { schema: { type: string } } } } }
  /exports/{name}:
    get:
      operationId: getExport
      responses: { "200": { description: The export } }
