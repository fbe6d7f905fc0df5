package io.tarn.lake.format;

import io.tarn.lake.Place;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A data file of a table.
 *
 * @param location as the table's log and its delete files spell it
 * @param constants the values of its partition columns, by their names
 * @param vector reads the positions of its deleted rows; null if it has no deletion vector
 * @param deleteFiles the locations of Parquet files that list deleted positions
 */
public record TablePart(
    String location,
    Place place,
    long bytes,
    Map<String, @Nullable Object> constants,
    @Nullable Supplier<long[]> vector,
    List<Place> deleteFiles) {}
