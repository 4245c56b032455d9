import java.io.*;
import java.util.*;

public class Cases {
    static int descend(int depth) {
        return depth > 0 ? descend(depth - 1) + 1 : 0;
    }

    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        String what = in.next();
        int n = in.nextInt();
        PrintWriter out = new PrintWriter(new BufferedOutputStream(System.out));
        if (what.equals("allocate")) Arrays.fill(new byte[n << 20], (byte) 1);
        if (what.equals("assert")) throw new AssertionError();
        if (what.equals("null")) ((String) null).length();
        if (what.equals("recurse")) descend(n);
        if (what.equals("sleep")) Thread.sleep(n * 1000L);
        for (long end = System.nanoTime() + n * 1000000000L; what.equals("spin") && System.nanoTime() < end; ) {}
        for (int i = 0; what.startsWith("flood") && i < n * 1000; i++)
            (what.equals("flood") ? System.out : System.err).println("1".repeat(999));
        for (int i = 0; what.equals("count") && i < n; i++) out.println(i);
        out.println("done");
        out.flush();
        System.exit(what.equals("exit") ? n : 0);
    }
}
