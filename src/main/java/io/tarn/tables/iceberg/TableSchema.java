package io.tarn.tables.iceberg;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tarn.ir.error.TableError;
import io.tarn.ir.schema.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Types;

/** Brings Iceberg's schema and partitioning into line with a table's definition. */
final class TableSchema {
  private static final int FIRST_PARTITION_FIELD_ID = 1000;

  private static final Map<String, String> PROPERTIES =
      Map.of(
          // Each commit adds a manifest, and each reader opens them all.
          "commit.manifest.min-count-to-merge", "8",
          "write.metadata.previous-versions-max", "20",
          "write.delete.mode", "merge-on-read",
          "write.update.mode", "merge-on-read",
          "write.merge.mode", "merge-on-read");

  private TableSchema() {}

  static Schema of(Table table) {
    return new Schema(
        StoredColumn.fieldsOf(table).stream()
            .map(field ->
                field.nullable()
                    ? Types.NestedField.optional(
                        field.id(), field.name(), IcebergTypes.ofColumn(field.type(), field.id()))
                    : Types.NestedField.required(
                        field.id(), field.name(), IcebergTypes.ofColumn(field.type(), field.id())))
            .toList());
  }

  static TableMetadata create(Table table, String location) {
    Schema schema = of(table);
    return TableMetadata.buildFromEmpty(2)
        .assignUUID()
        .setLocation(location)
        .setCurrentSchema(schema, schema.highestFieldId())
        .setDefaultPartitionSpec(partitionSpec(table, schema, List.of()))
        .setDefaultSortOrder(SortOrder.unsorted())
        .setProperties(PROPERTIES)
        .build();
  }

  /** Returns the same metadata if nothing differs. */
  static TableMetadata evolve(TableMetadata metadata, Table table) {
    Schema schema = of(table);
    return TableMetadata.buildFrom(metadata)
        .setCurrentSchema(schema, Math.max(metadata.lastColumnId(), schema.highestFieldId()))
        .setDefaultPartitionSpec(partitionSpec(table, schema, metadata.specs()))
        .build();
  }

  /** A partition field keeps the id and the name that it had in an earlier spec. */
  static PartitionSpec partitionSpec(Table table, Schema schema, List<PartitionSpec> earlier) {
    List<PartitionField> known = earlier.stream().flatMap(spec -> spec.fields().stream()).toList();
    int nextId =
        known.stream()
            .mapToInt(field -> field.fieldId() + 1)
            .max()
            .orElse(FIRST_PARTITION_FIELD_ID);
    ObjectNode spec = JsonNodeFactory.instance.objectNode().put("spec-id", 0);
    ArrayNode fields = spec.putArray("fields");
    for (Table.Partition partition : table.partitioning()) {
      Types.NestedField source = schema.findField(partition.column());
      Transform<?, ?> transform = transform(source, partition.transform());
      Optional<PartitionField> same =
          known.stream()
              .filter(field -> field.sourceId() == source.fieldId())
              .filter(field -> field.transform().toString().equals(transform.toString()))
              .findFirst();
      fields
          .addObject()
          .put("source-id", source.fieldId())
          .put("field-id", same.isPresent() ? same.get().fieldId() : nextId++)
          .put("transform", transform.toString())
          .put("name", same.map(PartitionField::name).orElse(fieldName(source, transform)));
    }
    try {
      return PartitionSpecParser.fromJson(schema, spec);
    } catch (IllegalArgumentException | ValidationException e) {
      throw TableError.BAD_PARTITIONING.error(table.name(), String.valueOf(e.getMessage()));
    }
  }

  private static Transform<?, ?> transform(Types.NestedField source, String spelling) {
    Transform<?, ?> transform = Transforms.fromString(spelling);
    if (transform instanceof UnknownTransform || !transform.canTransform(source.type())) {
      throw TableError.BAD_PARTITIONING.error(
          source.name(), spelling + " does not apply to type " + source.type() + ".");
    }
    return transform;
  }

  private static String fieldName(Types.NestedField source, Transform<?, ?> transform) {
    return transform.isIdentity()
        ? source.name()
        : source.name() + "_" + transform.toString().replace('[', '_').replace("]", "");
  }
}
