package org.longshore.server;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.eclipse.jetty.server.Request;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Reply;

/** Tells the console, and any client that sends {@code Longshore-Caller}, how the connector sees its caller. */
record CallerHeaders(Access access) {
    private static final String ASK = "Longshore-Caller";

    /** {@code refused} says that the answer is a refusal for lack of a role. */
    Reply.Raw addTo(Reply.Raw answer, Request request, boolean refused) {
        if (!request.getHeaders().contains(ASK)) {
            return answer;
        }
        Caller caller = Caller.of(request);
        Map<String, String> headers = new HashMap<>(answer.headers());
        headers.put(
                "Longshore-Roles",
                access.rolesOf(caller).stream().map(ActionSpec.Role::label).collect(Collectors.joining(",")));
        headers.put("Longshore-Unknown-Token", Boolean.toString(access.hasUnknownToken(caller)));
        headers.put("Longshore-Takes-Tokens", Boolean.toString(access.takesTokens()));
        headers.put("Longshore-Refused", Boolean.toString(refused));
        return new Reply.Raw(answer.status(), headers, answer.body());
    }
}
