import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

public class Totem {
    static final InputStream in = new BufferedInputStream(System.in, 1 << 16);
    static int[] from, queue;
    static int queued;

    static int read() throws IOException {
        int c = in.read(), value = 0;
        while (c >= 0 && c < '0') c = in.read();
        for (; c >= '0'; c = in.read()) value = 10 * value + c - '0';
        return value;
    }

    static void visit(int tile, int previous) {
        if (from[tile] != 0) return;
        from[tile] = previous;
        queue[queued++] = tile;
    }

    public static void main(String[] args) throws IOException {
        int n = read(), tiles = n * n - n / 2, target = 1;
        int[] left = new int[tiles + n + 1], right = new int[tiles + n + 1];
        for (int t = 1; t <= tiles; t++) {
            left[t] = read();
            right[t] = read();
        }
        from = new int[tiles + 1];
        queue = new int[tiles];
        visit(1, -1);
        for (int i = 0; i < queued; i++) {
            int t = queue[i], x = (t - 1) % (2 * n - 1);
            target = Math.max(target, t);
            if (x != 0) {
                if (x != n && right[t - 1] == left[t]) visit(t - 1, t);
                if (t > n && right[t - n] == left[t]) visit(t - n, t);
                if (right[t + n - 1] == left[t]) visit(t + n - 1, t);
            }
            if (x != n - 1) {
                if (x != 2 * n - 2 && left[t + 1] == right[t]) visit(t + 1, t);
                if (t > n && left[t - n + 1] == right[t]) visit(t - n + 1, t);
                if (left[t + n] == right[t]) visit(t + n, t);
            }
        }
        int length = 0;
        for (int t = target; t != -1; t = from[t]) queue[length++] = t;
        StringBuilder out = new StringBuilder().append(length).append('\n');
        while (length > 0) out.append(queue[--length]).append(' ');
        System.out.println(out);
    }
}
