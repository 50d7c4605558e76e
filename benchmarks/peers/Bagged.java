import java.io.FileReader;
import java.util.Arrays;
import weka.classifiers.meta.Bagging;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Prints the median seconds that WEKA takes to bag 36 J48 trees on an ARFF file. */
public class Bagged {
    public static void main(String[] arguments) throws Exception {
        Instances rows = new Instances(new FileReader(arguments[0]));
        rows.setClassIndex(rows.numAttributes() - 1);
        double[] seconds = new double[5];
        for (int run = -2; run < seconds.length; run++) { // two runs warm up the compiler
            Bagging bagging = new Bagging();
            bagging.setClassifier(new J48());
            bagging.setNumIterations(36);
            long start = System.nanoTime();
            bagging.buildClassifier(rows);
            seconds[Math.max(run, 0)] = (System.nanoTime() - start) / 1e9;
        }
        Arrays.sort(seconds);
        System.out.println(seconds[2]);
    }
}
