package org.longshore.hadoop.mapreduce;

import com.google.gson.Gson;

/** The form of a job's input and logs: one line of JSON for each record. */
final class Json {
    static final Gson LINES = new Gson();

    private Json() {}
}
